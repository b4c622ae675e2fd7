"""From any rule set to one that is priced by the law. See docs/pricing.md."""
