"""`rea explore`: experiments on a live application, which become recordings in a twin folder."""
