"""Moving what several references repeat to one shared module."""
