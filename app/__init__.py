"""The Streamlit app. Installed as `drej_app`."""
