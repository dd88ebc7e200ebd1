"""The one interpreter: a model, a store and a call give an answer. No I/O, clock or randomness."""
