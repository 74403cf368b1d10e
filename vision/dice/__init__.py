"""Reading pip dice from a picture."""
