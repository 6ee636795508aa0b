"""Which links lead to forms, and which forms are searches."""
