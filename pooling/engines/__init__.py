"""Search engines that runs can be harvested from: Solr, and an embedded index."""
