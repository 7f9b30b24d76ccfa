from contest_core.ui import entrance, session

entrance.sign_in_form(session.desk())
