<!-- A queue whose name comes from a message is never created by that message, so list them. -->
<weir>
  <queue name="PAYMENTS.EUR"/>
  <queue name="PAYMENTS.GBP"/>
</weir>
