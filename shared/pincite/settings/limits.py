from pydantic import BaseModel, Field


class Limits(BaseModel):
    max_file_bytes: int = Field(1_000_000_000, ge=1, description="One file.")
    max_pages: int = Field(20_000, ge=1, description="Pages in one file.")
    max_document_characters: int = Field(100_000_000, ge=1, description="Text in one file.")
    max_page_characters: int = Field(
        200_000, ge=1, description="Text on one page; past it the page is unread."
    )
    max_page_pixels: int = Field(
        25_000_000, ge=1, description="A rendered page; a larger one is scaled down."
    )
    max_page_seconds: float = Field(20, gt=0, description="Reading one page; past it the page is unread.")
    max_reader_bytes: int = Field(1_000_000_000, ge=200_000_000, description="Memory for reading one file.")
    max_file_seconds: float = Field(
        120, gt=0, description="Reading an Office, CSV, HTML or mail file; unpacking a file's attachments."
    )
    max_unpacked_bytes: int = Field(
        500_000_000, ge=1, description="An Office, EPUB or ZIP file, unpacked; all attachments of one file."
    )
    max_attachments: int = Field(1_000, ge=0, description="Files read within one file, at any depth.")
    max_attachment_depth: int = Field(5, ge=1, le=20, description="Files within files within files.")
    max_pictures: int = Field(
        500, ge=0, description="Different pictures read in an Office, HTML or mail file."
    )
    max_cells: int = Field(2_000_000, ge=1, description="Filled cells in one spreadsheet or CSV file.")
    max_products: int = Field(20_000, ge=1, description="Products in one document.")
    max_question_characters: int = Field(4_000, ge=1, description="A question or a query.")
    max_check_characters: int = Field(20_000, ge=1, description="A text to check.")
    max_compare_characters: int = Field(10_000_000, ge=1, description="Each side of a comparison.")
    max_request_bytes: int = Field(5_000_000, ge=1, description="An HTTP request's body, uploads aside.")
    max_k: int = Field(100, ge=1, description="Results of one search.")
    max_query_steps: int = Field(200_000_000, ge=1, description="SQLite's steps for one SQL query.")
    max_query_seconds: float = Field(20, gt=0, description="One SQL query.")
    max_query_bytes: int = Field(250_000_000, ge=1_000_000, description="SQLite's memory for one SQL query.")
    max_result_rows: int = Field(10_000, ge=1, description="Rows of one SQL query's result.")
    max_result_bytes: int = Field(3_000_000, ge=1, description="The values of one SQL query's result.")
    max_scope_documents: int = Field(500, ge=1, description="Names and folders in one `documents` list.")
