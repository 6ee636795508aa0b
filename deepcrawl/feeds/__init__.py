"""Writing records to Scrapy's feeds."""
