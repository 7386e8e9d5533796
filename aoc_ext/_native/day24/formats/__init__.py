"""A floor to and from other forms, such as walks, RLE and arrays."""
