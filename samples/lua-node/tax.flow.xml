<!-- TestInvoices and Vat are defined in nodes/. -->
<flow name="tax">
  <TestInvoices name="invoices" count="3"/>
  <Vat          name="vat"      rate="0.19"/>
  <MQOutput     name="taxed"    queue="INVOICES.TAXED"/>
  <MQOutput     name="exempt"   queue="INVOICES.EXEMPT"/>

  <wire from="invoices"   to="vat"/>
  <wire from="vat"        to="taxed"/>
  <wire from="vat.exempt" to="exempt"/>
</flow>
