"""Reading tables, columns and labels into the forms that the core takes."""
