"""Running a crawl: sites, their forms, and each form's queries."""
