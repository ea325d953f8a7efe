"""The formats that are rows of fields, with no keyword to tell them apart.

`splitting` turns the text into a `Table`, `forms` decides what the table is, and a module for each form
reads it.
"""
