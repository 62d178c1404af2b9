"""The web page and the HTTP API. `app.create_app` builds them, and `server.serve` runs them."""
