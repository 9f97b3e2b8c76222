"""A person's own data: exporting it for /mydata, and erasing it for /forget."""
