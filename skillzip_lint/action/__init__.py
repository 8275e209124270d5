"""The GitHub Action: its inputs and outputs, the comment, suggestions and the fix commit."""
