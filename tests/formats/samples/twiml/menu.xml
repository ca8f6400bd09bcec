<?xml version="1.0" encoding="UTF-8"?>
<Response>
  <Gather input="speech" language="en-GB" hints="opening hours, talk to sales">
    <Say>How can we help?</Say>
  </Gather>
</Response>
