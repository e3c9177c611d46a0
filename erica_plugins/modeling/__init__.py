"""What models share: base classes, fields, and span and antecedent scoring."""
