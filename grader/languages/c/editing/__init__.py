"""One build of a submission that holds many small edits, any one of which can be switched on."""
