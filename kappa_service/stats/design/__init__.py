"""What follows from who rated what: separate panels, and ratings that were asked for because of earlier ones."""
