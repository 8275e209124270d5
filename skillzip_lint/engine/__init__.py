"""A whole run: from the paths that a user gives to a report, and to the files that it writes."""
