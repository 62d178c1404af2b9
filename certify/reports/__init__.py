"""What people read: citations, tables, figures and bundles."""
