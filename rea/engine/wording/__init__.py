"""What the catalog says of tools and their arguments. Recorded values appear only as quoted JSON."""
