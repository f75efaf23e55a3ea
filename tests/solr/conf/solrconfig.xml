<config>
  <luceneMatchVersion>9.12</luceneMatchVersion>
  <schemaFactory class="ClassicIndexSchemaFactory"/>
  <updateHandler class="solr.DirectUpdateHandler2"><updateLog/></updateHandler>
  <requestHandler name="/select" class="solr.SearchHandler">
    <lst name="defaults"><str name="df">title</str></lst>
  </requestHandler>
  <requestHandler name="/capped" class="solr.SearchHandler">
    <lst name="invariants"><int name="rows">5</int><str name="df">title</str></lst>
  </requestHandler>
</config>
