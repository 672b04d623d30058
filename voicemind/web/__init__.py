"""Serves the pages, the routes and the socket."""
