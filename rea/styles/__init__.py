"""GraphQL and RPC, translated both ways between their wire form and calls of plain resource routes."""
