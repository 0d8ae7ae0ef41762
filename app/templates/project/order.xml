<Order><Qty>3</Qty><Price>19.99</Price></Order>
