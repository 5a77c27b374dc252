"""Following an element of a tensor back to the inputs. docs/architecture.md says how."""
