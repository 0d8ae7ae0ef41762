<weir>
  <queue name="FLOW"/>
  <queue name="REPLIES"/>
</weir>
