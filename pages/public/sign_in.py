from contest_core.ui import session
from contest_core.ui.panels import entrance

entrance.sign_in_form(session.desk())
