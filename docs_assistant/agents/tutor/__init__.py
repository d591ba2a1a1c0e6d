"""The onboarding tutor."""
