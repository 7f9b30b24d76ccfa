"""The Streamlit app's shared parts. Pages arrange them; nothing here computes a result."""
