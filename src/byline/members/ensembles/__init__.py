"""Fitted members, combined into one."""
