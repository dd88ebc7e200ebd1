"""The version. It stands here because a bundle carries rea without package metadata."""

VERSION = "0.1.0"
