"""Rewrites recorded GraphQL and RPC calls as calls of plain resource routes, which the learner knows."""
