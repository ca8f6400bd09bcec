"""Skills of OpenVoiceOS and Mycroft."""
