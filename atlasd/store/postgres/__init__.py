"""The store in a PostgreSQL database. Only this package imports the driver."""
