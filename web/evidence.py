"""What the camera saw, for the table to judge by."""

from flask import Blueprint

blueprint = Blueprint("evidence", __name__)
