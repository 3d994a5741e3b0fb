"""The wire contract: validates requests, turns labels into level indices, and describes responses."""
