"""How far the raters of each subject agree, for a tool that routes work."""
