"""Lists as queries: filters, search, order, paging and the members that describe a page."""
