"""`cost --format html`: one page that loads nothing and runs no script."""
