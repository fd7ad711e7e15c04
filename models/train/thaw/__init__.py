"""Fine-tunes DABO's networks on a user's own freeze-thaw studies, seen as core/thaw sees them."""
