"""What every provider needs: unpacking, reading a table as people save it, and downloading."""
