"""Turn one recording of a web application into a stateful, resettable twin."""
