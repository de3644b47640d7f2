"""Times every command and every function of the API beside the plain way to do the same job."""
