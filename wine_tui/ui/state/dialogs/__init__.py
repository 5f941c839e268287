"""What each dialog is editing or working out while it is open."""
