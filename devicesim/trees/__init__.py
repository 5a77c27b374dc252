"""The layout of an operator tree and its build options, for the audit and for builds alike."""
