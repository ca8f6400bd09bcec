"""What SRGS and JSGF share: files of named rules, their links, and what they mean."""
