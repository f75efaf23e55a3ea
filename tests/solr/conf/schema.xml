<!-- A core's properties can rename the key, and switch stemming off. -->
<schema name="tests" version="1.6">
  <uniqueKey>${key:id}</uniqueKey>
  <field name="${key:id}" type="string"/>
  <field name="_version_" type="long" indexed="false" stored="false"/>
  <fieldType name="string" class="solr.StrField"/>
  <fieldType name="long" class="solr.LongPointField" docValues="true"/>
  <fieldType name="plain" class="solr.TextField">
    <analyzer><tokenizer name="standard"/><filter name="lowercase"/></analyzer>
  </fieldType>
  <dynamicField name="*" type="plain" multiValued="true"/>
  <fieldType name="en" class="solr.TextField">
    <analyzer><tokenizer name="standard"/><filter name="lowercase"/><filter name="snowballPorter" language="English"/></analyzer>
  </fieldType>
  <dynamicField name="*_en" type="${type.en:en}" multiValued="true"/>
  <fieldType name="de" class="solr.TextField">
    <analyzer><tokenizer name="standard"/><filter name="lowercase"/><filter name="snowballPorter" language="German"/></analyzer>
  </fieldType>
  <dynamicField name="*_de" type="${type.de:de}" multiValued="true"/>
  <fieldType name="fr" class="solr.TextField">
    <analyzer><tokenizer name="standard"/><filter name="lowercase"/><filter name="snowballPorter" language="French"/></analyzer>
  </fieldType>
  <dynamicField name="*_fr" type="${type.fr:fr}" multiValued="true"/>
  <fieldType name="es" class="solr.TextField">
    <analyzer><tokenizer name="standard"/><filter name="lowercase"/><filter name="snowballPorter" language="Spanish"/></analyzer>
  </fieldType>
  <dynamicField name="*_es" type="${type.es:es}" multiValued="true"/>
</schema>
